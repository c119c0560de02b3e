"""Links within the site: where they lead, and mending those that lead nowhere."""
