"""The HTTP API, sign-in, IIIF images and the web app."""
