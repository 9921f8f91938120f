"""Traits that store nothing: each reads its widget's scene, and is set by changing that scene."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Generic, NoReturn, TypeVar

import traitlets

from slepwidget.errors import InputError
from slepwidget.scene import Scene
from slepwidget.scene.wire import view_settings
from slepwidget.widget.part_sender import unchanged

Value = TypeVar("Value")

# `hold_trait_notifications` ends by validating each changed trait and setting it again, which
# would reset a selection's weights to 1. A validator returns this to leave the setting alone.
ALREADY_SET = object()


class SceneTrait(traitlets.TraitType, Generic[Value]):
    """One setting of the view. A bad value raises an error and changes nothing.

    Args:
        read: Gives the value that users see, where that is not the stored one.
        stored_as: The name of the stored value, if it is not the trait's.
        argument: The name that `Scene.changed` has for it, if it is not the trait's.
    """

    def __init__(
        self, read: Callable[[Scene], Value] | None = None, stored_as: str = "", argument: str = ""
    ) -> None:
        super().__init__()
        self._read, self._stored_as, self._argument = read, stored_as, argument

    if TYPE_CHECKING:

        def __get__(self, obj: object, cls: object = None) -> Value: ...  # type: ignore[override]

    def get(self, obj: Any, cls: object = None) -> object:
        return self.value_in(obj.scene)

    def set(self, obj: Any, value: object) -> None:
        if value is not ALREADY_SET:
            obj.update(**{self._argument or str(self.name): value})

    def value_in(self, scene: Scene) -> object:
        return self._read(scene) if self._read else self._stored(scene)

    def differs(self, old: Scene, new: Scene) -> bool:
        return not unchanged(self._stored(old), self._stored(new))

    def _stored(self, scene: Scene) -> object:
        solved = view_settings(scene.view) | vars(scene.lens)
        return solved[self._stored_as or str(self.name)]


class SelectionTrait(SceneTrait[Value]):
    """The selected labels, which stay the same when only their weights change."""

    def differs(self, old: Scene, new: Scene) -> bool:
        return super().differs(old, new) and self.value_in(old) != self.value_in(new)


class ColumnTrait(SceneTrait[Value]):
    """A setting that names columns, and that also changes when one of them gets new values."""

    def value_in(self, scene: Scene) -> object:
        return scene.table.attach_values(self._stored(scene))

    def differs(self, old: Scene, new: Scene) -> bool:
        stored = self._stored(new)
        names = stored if isinstance(stored, tuple) else (stored,)
        replaced = (old.table.added.get(name) is not new.table.added.get(name) for name in names)
        return super().differs(old, new) or any(replaced)


class ListCopy(list[Value]):
    """A trait's value as a list. Changing it in place would not reach the view, so that raises."""

    def __init__(self, items: Iterable[Value] = (), trait: str = "selection") -> None:
        super().__init__(items)
        self._trait = trait

    def __iadd__(self, items: Iterable[Value]) -> list[Value]:  # type: ignore[override, misc]
        return [*self, *items]

    def __reduce__(self) -> tuple[type, tuple[list[Value]]]:
        return list, (list(self),)

    def _refuse(self, *_: object) -> NoReturn:
        name = f"explorer.{self._trait}"
        raise InputError(
            f"{name} cannot be changed in place. Assign to it, as in {name} += [item], "
            f"or work on list({name})."
        )

    append = extend = insert = remove = pop = clear = __setitem__ = __delitem__ = _refuse
