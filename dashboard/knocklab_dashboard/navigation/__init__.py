"""Where the visitor is: the pages, the visit, and the browser's history."""
