"""The Starlette application: reader pages, the admin and the JSON API."""
