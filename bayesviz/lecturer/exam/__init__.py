"""Exams and quizzes, from the lessons' exercises with fresh numbers.

`plan.py` says what an exam is, and draws each version's numbers.
"""
