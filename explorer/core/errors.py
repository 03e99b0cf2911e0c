"""Problems that the user can mend. Each message names the cause and the remedy, in plain words."""


class InputError(Exception):
    """A text, a file or a request that cannot be used."""


class SettingError(InputError):
    """A setting outside its range."""
