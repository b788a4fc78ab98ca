"""The look of a web page, and the HTML file that holds it."""
