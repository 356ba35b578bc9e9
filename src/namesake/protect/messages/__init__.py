"""From a unit to the lines that a model can translate, and from their translations back to the unit."""

from namesake.protect.messages.accelerators import without_accelerator
from namesake.protect.messages.attributes import shown_attributes
from namesake.protect.messages.capitals import in_normal_case
from namesake.protect.messages.expansion import Step
from namesake.protect.messages.layout import unwrapped
from namesake.protect.messages.pipes import pipe_forms
from namesake.protect.messages.selections import whole_sentences

# In order: each takes what those before it give. It sees every line, so it starts with a cheap test.
STEPS: tuple[Step, ...] = (
    whole_sentences,
    pipe_forms,
    unwrapped,
    shown_attributes,
    without_accelerator,
    in_normal_case,
)
