"""Remember what others did. This happens even where the App cannot or will not respond."""

from bot.engine import checklists, clocks, labels, rounds
from bot.engine.builder import PlanBuilder


def observe(builder: PlanBuilder) -> None:
    event, memory = builder.event, builder.memory
    if not (event.by_bot or event.kind == "clock"):
        memory.idle = {rule: fired for rule, fired in memory.idle.items() if fired > event.at}
        memory.warning = ""
    if event.kind == "gone":
        memory.clocks = []
        for ask in memory.open_asks:
            checklists.end(builder, ask, "the thread was moved or deleted")
    elif event.kind == "label" and not event.actor.this_app:
        rounds.start(builder, event.label)
    elif event.kind == "unlabel" and not event.actor.this_app:
        # Webhooks can arrive out of order. If the label was set again after this removal, keep
        # the newer clock.
        newer = clocks.started_after(builder, event.at)
        memory.stop_clocks([event.label])
        checklists.end_by_label(builder, event.label, by_app=False)
        memory.clocks += [clock for clock in newer if clock not in memory.clocks]
        labels.note_removal(builder, event.label, event.actor)
    elif event.kind == "delete_comment" and event.comment:
        checklists.end_by_comment(builder, event.comment)
    elif event.kind in ("close", "reopen") and not event.actor.bot:
        memory.closed = memory.closed_unanswered = False
