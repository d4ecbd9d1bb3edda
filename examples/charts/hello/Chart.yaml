apiVersion: v2
name: hello
description: A small local chart for the examples
version: 0.1.0
