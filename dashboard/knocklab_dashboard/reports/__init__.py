"""Reports as HTML, for their page and for a file, and every other export. No Streamlit here."""
