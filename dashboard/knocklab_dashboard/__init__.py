"""The Streamlit front end. Private: programs import `knocklab`."""
