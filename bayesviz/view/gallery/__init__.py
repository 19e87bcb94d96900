"""Pictures for particular lessons, kept here so that the lessons' cells stay short."""
