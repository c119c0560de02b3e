"""The rules of the blog. The admin, the API, the command line and the importers all call these."""
