"""Bytes and text: opening, unzipping and decoding a file, within limits."""
