"""Scenes, their still and live renderers, and the controls that move them."""
