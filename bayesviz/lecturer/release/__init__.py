"""From a master and a class list to the notebooks that students get."""
