"""Documents, pages and pictures: takes in scans and keeps corrections."""
