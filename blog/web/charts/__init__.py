"""Geometry for the charts. The macros in templates/charts turn it into SVG."""
