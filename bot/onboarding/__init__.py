"""From a checkout to a rules file: out of its issue forms, or out of other bots' configs."""
