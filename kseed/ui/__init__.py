"""Streamlit controls and state, shared by the pages."""
