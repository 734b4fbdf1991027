"""Where each module and name of release 0.1.0 is now. Every path is inside `gitnomic`."""


def _into(old: str, folder: str, modules: str) -> dict[str, str]:
    return {f"{old}.{name}": f"{old}.{folder}.{name}" for name in modules.split()}


def _from(olds: str, new: str, modules: str) -> dict[str, str]:
    return {f"{old}.{name}": f"{new}.{name}" for old in olds.split() for name in modules.split()}


def _to(module: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), module)


# Each module that is gone, and those that have its contents.
MODULES = {
    "cli.looking": "cli.rules cli.proposals cli.show",
    "cli.moving": "cli.imported_rules",
    "cli.telling": "cli.record_output",
    "engine.api": "engine.script_api",
    "engine.facts": "engine.script_values",
    "engine.ledger": "engine.state_tree",
    "engine.trial": "play.trial engine.outline",
    **_into("importers", "proposals", "braces digest instructions wording"),
    **_into("importers", "rules", "folder listing records rulebook ruleset"),
    **_into("importers", "scores", "balances leaderboard numbers"),
    **_into("importers", "text", "document files restructured webpage wiki"),
    **_from("importers importers.text", "formats.plain", "headings lines mail markup paste prose"),
    **_from("importers importers.rules", "formats.rulesets", "annotations extract found marks"),
    **_from("importers importers.rules", "formats.rulesets", "readme sequences"),
    **dict.fromkeys(
        ("importers.outline", "importers.rules.outline"),
        "formats.rulesets.outline formats.rulesets.choosing",
    ),
    "play.session": "compat.session",
    "play.sitting": "play.recorder",
    **_into("referee", "observe", "heads"),
    **_into("referee", "perform", "announce tampering"),
    **_into("referee", "plan", "agenda ballots evidence"),
    **_into("referee", "wording", "comments markup preview"),
    "referee.desk": "referee.plan.planner",
    "referee.ledger": "referee.memory",
    "referee.orders": "referee.plan.commands",
    "referee.run": "referee.sync",
    "referee.sightings": "referee.plan.pulls",
    "site.shell": "compat.shell",
    "store.documents": "store.state_files",
    "views.documents": "views.json_output",
}

_SCORES = _to("compat.importers", "Row read_scores")

# By old module, each name that is elsewhere: `module`, or `module:its new name`.
NAMES = {
    "chat.channel": {"Message": "chat.channel:Post"},
    "cli.checking": {"verify": "cli.verify", **_to("cli.mending", "accept restore")},
    "cli.playing": {"propose": "cli.propose", **_to("cli.transcript", "play tell_transcript")},
    "cli.sync": {"F": "cli.context"},
    "cli.telling": _to("compat.output", "movements trial"),
    "engine.commands": {"dispatch": "engine.dispatch"},
    "forges.github_admin": {"PIN": "forges.github_queries"},
    "formats.commands": {"Line": "formats.commands:CommandLine"},
    "formats.transcript": {"Entry": "formats.transcript:TranscriptLine"},
    **{
        f"importers.{folder}{module}": _to(now, names)
        for inside, module, now, names in (
            ("proposals.", "digest", "compat.importers", "read_digest"),
            ("proposals.", "wording", "importers.proposals.orders", "alters_a_rule is_order"),
            ("scores.", "leaderboard", "compat.importers", "leaderboard_rows"),
            ("text.", "files", "compat.importers", "read_source"),
            ("text.", "mail", "compat.importers", "unpacked"),
        )
        for folder in ("", inside)
    },
    "importers.lines": {"Line": "formats.plain.lines:SourceLine"},
    "importers.scores": _to("importers.scores.table", "Score require_readable") | _SCORES,
    "importers.scores.table": _SCORES,
    "model.display": {"Table": "model.display:TablePanel"},
    "play.moves": {"move_of": "compat.session"},
    "play.sitting": {"Sitting": "play.recorder:Recorder"},
    "play.transcripts": {"play": "compat.session:play_transcript"},
    "referee.desk": {"Desk": "compat.desk"},
    "referee.events": {
        "Order": "referee.events:CommandSeen",
        "Remark": "referee.events:CommentSeen",
        "Sight": "referee.events:PullSeen",
    },
    "referee.hosting": {
        **_to("referee.hosting.setup", "attach go_live obtain require_attachable"),
        "examine": "referee.hosting.doctor",
        "Host": "referee.hosting.host",
        "WELCOME": "referee.wording.comments",
    },
    "referee.ledger": {
        "decided": "referee.memory:decided_pulls",
        "files": "referee.memory:memory_files",
        "Ledger": "referee.memory:Memory",
        "LEDGER": "referee.memory:MEMORY",
        "read": "referee.memory:read_file",
        "read_ledger": "referee.memory:read_memory",
    },
    "referee.observe": _to("referee.observe.observation", "Observation observe watch"),
    "referee.orders": {"read_remark": "referee.plan.commands:read_comment"},
    "referee.perform": _to(
        "referee.perform.writes", "Deed Result deeds doubles own_comments perform"
    ),
    "referee.plan": {
        **_to("referee.plan.upkeep", "note_names tidy"),
        "without_strangers": "referee.plan.planning",
        "work_off": "compat.desk",
    },
    "referee.run": {
        "Run": "referee.sync:Sync",
        "Batch": "referee.events",
        "SEALED": "store.state_files",
    },
    "referee.sightings": {"refresh": "compat.desk"},
    "sandbox.program": {"Entry": "sandbox.program:EntryPoint"},
    "site.chart": {"Line": "site.chart:Series"},
    "views.chronicle": {
        "Entry": "views.ledgers:LedgerRow",
        "Event": "views.episodes",
        "Judgement": "views.episodes",
        "quantities": "model.values",
    },
    "views.digest": {"Entry": "views.digest:DigestItem"},
    "views.narration": {"yet_to_vote": "compat.output"},
}

_OWN_KEYWORDS = {
    "referee.orders": {"command": "order", "comment": "remark"},
    "referee.sightings": {"seen": "sight"},
}


def keywords(old: str) -> dict[str, str]:
    """What the functions of an old module called each parameter that has a new name."""
    shared = {"memory": "ledger", "planner": "desk"} if old.startswith("referee.") else {}
    return shared | _OWN_KEYWORDS.get(old, {})
