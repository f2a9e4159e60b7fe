"""The app's functions, found by their triggers and called with their bindings."""

import re
from collections.abc import Awaitable, Callable
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from azure.functions.decorators.function_app import Function

from bidloom.settings import Settings, setting_name


class Trigger(NamedTuple):
    name: str
    binding: dict[str, Any]  # as function.json would have it
    fire: Callable[[Any], Awaitable[Any]]


@cache
def app_functions() -> list[Function]:
    """Cached, because an app can list its functions only once."""
    return list(import_module("function_app").app.get_functions())


class Triggers:
    def __init__(self, functions: list[Function], settings: Settings) -> None:
        self.client = ""  # the value of `durableClient` bindings, once the hub listens
        self._values = {setting_name(field): str(value) for field, value in settings}
        self._all = [self._bind(function) for function in functions]

    def of(self, kind: str) -> list[Trigger]:
        return [trigger for trigger in self._all if trigger.binding["type"] == kind]

    def by_name(self, kind: str) -> dict[str, Callable[[Any], Awaitable[Any]]]:
        return {trigger.name: trigger.fire for trigger in self.of(kind)}

    def _bind(self, function: Function) -> Trigger:
        trigger: Any = function.get_trigger()
        call = function.get_user_function()
        clients = [b.name for b in function.get_bindings() if b.type == "durableClient"]

        def fire(value: Any) -> Any:
            return call(**{trigger.name: value}, **dict.fromkeys(clients, self.client))

        binding = {key: self._resolve(value) for key, value in trigger.get_dict_repr().items()}
        return Trigger(str(function.get_function_name()), binding, fire)

    def _resolve(self, value: object) -> object:
        """`%NAME%` in a binding stands for a setting."""
        if not isinstance(value, str):
            return value
        return re.sub(r"%(\w+)%", lambda found: self._values[found[1]], value)
