greeting: hello
audience: world
