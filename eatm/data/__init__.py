"""The embedded demo sample: introductions of invented astronomers."""

from pathlib import Path

SAMPLE = Path(__file__).with_name("sample.jsonl")
