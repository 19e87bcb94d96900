"""From the record to tables of grades, feedback pages, and a platform's sheet."""
