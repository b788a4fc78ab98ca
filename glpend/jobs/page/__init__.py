"""Writes a scene as a web page that runs it live. The page's script is in resources/page."""
