"""Geometry for the pictures. The macros in templates/charts turn it into SVG."""
