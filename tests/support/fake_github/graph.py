"""GitHub's GraphQL, really executed against a corner of its schema."""

import re
from functools import cache
from pathlib import Path

from graphql import GraphQLError, build_schema, execute_sync, parse, validate

from gitnomic.model.clock import iso

SCHEMA = build_schema((Path(__file__).parent / "schema.graphql").read_text())


@cache
def _document(query):
    document = parse(query)
    return document, validate(SCHEMA, document)


def answer(world, query, variables):
    document, errors = _document(query)
    if errors:
        return {"errors": [error.formatted for error in errors]}

    def guard(resolve, parent, info, **arguments):
        if f"{info.parent_type.name}.{info.field_name}" in world.forbidden:
            message = "Resource not accessible by integration"
            raise GraphQLError(message, extensions={"type": "FORBIDDEN"})
        return resolve(parent, info, **arguments)

    guards = [guard] if world.forbidden else None
    root = _root(world)
    result = execute_sync(SCHEMA, document, root, variable_values=variables, middleware=guards)
    errors = [error.formatted | (error.extensions or {}) for error in result.errors or ()]
    return {"data": result.data} | ({"errors": errors} if errors else {})


def _missing(what):
    return GraphQLError(f"Could not resolve to {what}.", extensions={"type": "NOT_FOUND"})


def _root(world):
    def issue(_, number):
        return {"number": number, "isPinned": world.issues[number].pinned}

    def pull(_, number):
        if number not in world.issues or not world.issues[number].head:
            raise _missing(f"a PullRequest with the number of {number}")
        return _pull(world, world.issues[number])

    def pulls(_, states=None, **paging):
        found = [i for i in world.issues.values() if i.head and (not states or i.state in states)]
        return _page(found, lambda issue: _pull(world, issue), **paging)

    def issues(_, **paging):
        since = paging.pop("filterBy")["since"]

        def updated(issue):
            times = [comment.created for comment in world.thread(issue.number)]
            return iso(max([issue.edited or issue.created, *times]))

        found = [i for i in world.issues.values() if not i.head and updated(i) >= since]
        return _page(found, _issue, **paging)

    def repository(_, owner, name):
        if f"{owner}/{name}" != world.repo:
            raise _missing(f"a Repository with the name '{owner}/{name}'")
        found = {"issue": issue, "issues": issues, "pullRequest": pull, "pullRequests": pulls}
        classic = world.classic or {}
        rule = {"requiresDeployments": classic.get("deployments", False)}
        queue = {"id": "MQ_1"} if classic.get("queue") else None
        return found | {"mergeQueue": queue, "ref": {"branchProtectionRule": rule}}

    def pinning(pinned):
        def resolve(info, input):
            if pinned and sum(issue.pinned for issue in world.issues.values()) >= 3:
                message = "Maximum 3 pinned issues per repository"
                raise GraphQLError(message, extensions={"type": "UNPROCESSABLE"})
            number = int(input["issueId"].removeprefix("I_"))
            world.issues[number].pinned = pinned
            return {"issue": issue(info, number)}

        return resolve

    return {"repository": repository, "pinIssue": pinning(True), "unpinIssue": pinning(False)}


def _page(items, shape, first=None, after=None):
    if first is None or not 1 <= first <= 100:
        raise GraphQLError("You must provide a `first` value between 1 and 100.")
    start = int(after or 0)
    more = {"hasNextPage": start + first < len(items), "endCursor": str(start + first)}
    return {"pageInfo": more, "nodes": [shape(item) for item in items[start : start + first]]}


def _actor(user):
    found = {"__typename": user.type, "login": user.login, "databaseId": user.id}
    return None if user.deleted else found


def _issue(issue):
    return {
        "number": issue.number,
        "body": issue.body,
        "createdAt": iso(issue.created),
        "lastEditedAt": issue.edited and iso(issue.edited),
        "author": _actor(issue.author),
    }


def _pull(world, pull):
    def timeline(_, **arguments):
        kinds = arguments.pop("itemTypes", None)
        events = [e for e in pull.events if not kinds or _item_type(e["kind"]) in kinds]
        return _page(events, _event, **arguments)

    return {
        "number": pull.number,
        "title": pull.title,
        "state": pull.state,
        "isDraft": pull.draft,
        "createdAt": iso(pull.created),
        "baseRefName": pull.base,
        "headRefName": pull.branch,
        "headRefOid": pull.head,
        "isCrossRepository": pull.is_forked,
        "headRepository": {"nameWithOwner": f"{pull.author.login}/game"}
        if pull.fork_exists
        else None,
        "author": _actor(pull.author),
        "reviews": lambda _, **paging: _page(pull.reviews, _review, **paging),
        "comments": lambda _, **paging: _page(world.thread(pull.number), _comment, **paging),
        "timelineItems": timeline,
    }


def _item_type(kind):
    return re.sub(r"(?<=.)(?=[A-Z])", "_", kind).upper()


def _review(review):
    return {
        "fullDatabaseId": str(review.id),
        "state": review.state,
        "body": review.body,
        "submittedAt": review.submitted and iso(review.submitted),
        "commit": {"oid": review.commit},
        "author": _actor(review.author),
    }


def _comment(comment):
    return {
        "fullDatabaseId": str(comment.id),
        "body": comment.body,
        "createdAt": iso(comment.created),
        "lastEditedAt": comment.edited and iso(comment.edited),
        "author": _actor(comment.author),
    }


def _event(event):
    return {
        "__typename": event["kind"],
        "createdAt": iso(event["time"]),
        "actor": _actor(event["actor"]),
        "previousReviewState": event.get("previous"),
        "review": event.get("review") and _review(event["review"]),
        "beforeCommit": {"oid": event.get("before")},
        "afterCommit": {"oid": event.get("after")},
    }
