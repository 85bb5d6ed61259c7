"""What a person can do about an event that has failed."""

import re

_REMEDIES = {
    "did not set the type": "Use a type that the organisation has, or correct the rule.",
    "did not assign": "Only people with access to the repository can be assigned.",
    "not accessible by|needs the permission": (
        "Grant the permission: in the App's settings and then in the account's, or under "
        "`permissions` in the workflow. `followup doctor` names what is missing."
    ),
    "401|Bad credentials": "Check the key or the token, and the clock, with `followup doctor`.",
    "suspended": "Unsuspend the App in that account's settings.",
    "rate limit": "Try again once the limit has passed.",
    "over a day old": "It is too late for this reply. Write one by hand if it is still wanted.",
    "a bug in Followup|the service stopped": "Please report this, with the log of this delivery.",
    r"\b(301|404|410)\b|not found|Could not resolve": (
        "Check that the repository and the thread exist, and that Followup may see them."
    ),
    r"\b422\b": "GitHub refused a value, such as a label that is too long. Correct the rule.",
    r"\b5\d\d\b|no answer|cannot connect|in time|went wrong": (
        "GitHub was down or could not be reached, so the write may or may not have arrived. "
        "Try again later."
    ),
}
_OTHERWISE = "Run `followup doctor`, and try again once it passes."


def remedy(error: str) -> str:
    without_paths = re.sub(r" /\S+", " ", error)  # a thread's number is no status
    fitting = (text for sign, text in _REMEDIES.items() if re.search(sign, without_paths))
    return next(fitting, _OTHERWISE)
