"""Helpers for mending moto."""

import functools


def wraps(owner, name):
    """Replaces owner.name with the decorated function, which gets the original as its first argument."""
    original = getattr(owner, name)

    def install(function):
        @functools.wraps(original)
        def wrapper(*args, **kwargs):
            return function(original, *args, **kwargs)

        setattr(owner, name, wrapper)
        return function

    return install


def adds(owner):
    """Sets the decorated function as a method of owner."""

    def install(function):
        setattr(owner, function.__name__, function)
        return function

    return install


def tags_of(resource):
    return {tag["key"]: tag["value"] for tag in resource.get_tags()}
