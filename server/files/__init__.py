"""The files that users send: uploads on their way in, the bundles that are made of them, and uploaded games."""
