"""Prints a line for each result of the first SARIF log on standard input."""
import json
import sys

log, _ = json.JSONDecoder().raw_decode(sys.stdin.read().strip())
for result in log["runs"][0]["results"]:
    place = result["locations"][0]["physicalLocation"]
    region = place["region"]
    print(result["level"], place["artifactLocation"]["uri"], region["startLine"], region["startColumn"], result["message"]["text"])
