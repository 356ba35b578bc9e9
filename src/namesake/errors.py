"""What users are told without a traceback."""


class NamesakeError(Exception):
    """A mistake that the user can mend. The message names the file, the line and the mend."""


class OtherLanguages(NamesakeError):
    """A glossary is sound, but not for the languages that are wanted."""


class FallbackWarning(UserWarning):
    """The guarantee could not be met for a line, which came back untranslated."""
