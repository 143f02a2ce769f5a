"""The commands of cloud and hosting tools that only list things, or show a state or a log.

Whatever describes a function, a task or a container prints its environment too, and is left out.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

_VIEWS = {
    "aws": r"""sts\ get-caller-identity | s3\ ls | logs\ (tail|(describe|filter|get)-log-\S+)
        | cloudwatch\ (describe|get|list)-\S+ | (cloudformation|dynamodb|ecr|ecs|eks|route53|s3api|sns|sqs)\ list-\S+
        | ec2\ describe-(instances|vpcs|subnets|security-groups|images) | ecr\ describe-(images|repositories)
        | ecs\ describe-(services|clusters) | eks\ describe-cluster | rds\ describe-db-(instances|clusters)
        | elbv2\ describe-(load-balancers|target-groups|target-health) | dynamodb\ describe-table
        | cloudformation\ describe-stack-resources""",
    "gcloud": r"""logging\ read | storage\ ls
        | (projects|services|artifacts\ repositories|sql\ instances|storage\ buckets)\ list""",
    "az": r"(account|acr|aks|group|resource|storage\ account|vm|webapp)\ list",
    "helm": r"list|ls|history",
    "vercel": r"ls|list|logs|whoami",
    "fly": r"logs|apps\ list|auth\ whoami",
    "wrangler": r"whoami|(deployments|d1|r2\ bucket|kv\ namespace|pages\ project)\ list",
}


def looks_at_a_cloud(words: Sequence[str]) -> bool:
    """`words` are the program, its subcommands and its operands."""
    program, _, rest = " ".join(words).partition(" ")
    return program in _VIEWS and bool(re.match(rf"({_VIEWS[program]})(\ |$)", rest, re.VERBOSE))
