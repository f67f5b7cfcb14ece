"""Tests of umlaut at a scale that hand-written files do not reach. docs/testing.md says how to run them."""
