"""From Markdown, HTML or plain text to safe HTML and back to text."""
