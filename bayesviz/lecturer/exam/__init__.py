"""Exams and quizzes, from the lessons' exercises with fresh numbers.

settings.py ─→ bank.py ─→ plan.py ─┬→ paper/ ─┬→ destination.py
(the choice)  (exercises) (numbers) └→ quiz/ ──┘  (all or nothing)
"""
