"""Prints each function that has the attribute "tag", with its value."""
import re
import sys

text = sys.stdin.read()
tags = dict(re.findall(r'^attributes (#\d+) = .*"tag"="([^"]*)"', text, re.M))
for name, group in re.findall(r'^(?:define|declare) [^@]*@"?([^"(]+)"?\(.*?(#\d+)', text, re.M):
    if group in tags:
        print(name, tags[group])
