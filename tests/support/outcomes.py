"""A verdict in one word, for tables of cases."""


def outcome(box, command, **options):
    """Either "allow", or the effect that asks."""
    verdict = box.bash(command, **options)
    return "allow" if verdict.decision == "allow" else verdict.cause.kind if verdict.cause else verdict.reason
