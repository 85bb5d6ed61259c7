"""Every GraphQL operation that Followup sends. `make contract` checks them against the schema."""

_AUTHOR = """
    author { __typename login ... on User { databaseId } ... on Bot { databaseId } }
    authorAssociation
"""
_COMMENT = f"id databaseId body createdAt lastEditedAt deletedAt {_AUTHOR}"
_DISCUSSION = f"""
    id number title body url createdAt updatedAt closed closedAt locked {_AUTHOR}
    category {{ name }} labels(first: 100) {{ nodes {{ id name }} }} answer {{ {_COMMENT} }}
"""
_PAGE = "pageInfo { hasNextPage endCursor }"
_REPOSITORY = "repository(owner: $owner, name: $name)"

DISCUSSION = f"""
query Discussion($owner: String!, $name: String!, $number: Int!) {{
  {_REPOSITORY} {{
    discussion(number: $number) {{ {_DISCUSSION} comments(first: 1) {{ totalCount }} }}
  }}
}}"""

DISCUSSION_COMMENTS = f"""
query DiscussionComments($owner: String!, $name: String!, $number: Int!, $after: String) {{
  {_REPOSITORY} {{
    discussion(number: $number) {{
      {_DISCUSSION}
      comments(first: 40, after: $after) {{
        totalCount {_PAGE}
        nodes {{ {_COMMENT} replies(first: 40) {{ {_PAGE} nodes {{ {_COMMENT} }} }} }}
      }}
    }}
  }}
}}"""

REPLIES = f"""
query Replies($id: ID!, $after: String) {{
  node(id: $id) {{
    ... on DiscussionComment {{
      replies(first: 100, after: $after) {{ {_PAGE} nodes {{ {_COMMENT} }} }}
    }}
  }}
}}"""

DISCUSSIONS = f"""
query Discussions(
  $owner: String!, $name: String!, $after: String, $states: [DiscussionState!],
  $orderBy: DiscussionOrder!, $comments: Int!
) {{
  {_REPOSITORY} {{
    discussions(first: 40, after: $after, states: $states, orderBy: $orderBy) {{
      {_PAGE}
      nodes {{ {_DISCUSSION} comments(first: $comments) {{ totalCount nodes {{ {_COMMENT} }} }} }}
    }}
  }}
}}"""

LABEL = f"""
query Label($owner: String!, $name: String!, $label: String!) {{
  {_REPOSITORY} {{ label(name: $label) {{ id name }} }}
}}"""

VIEWER = "query Viewer { viewer { login } }"

POST_STATE = """
query PostState($id: ID!) {
  node(id: $id) {
    ... on Minimizable { isMinimized }
    ... on Reactable { reactionGroups { content viewerHasReacted } }
  }
}"""


def _mutation(name: str, result: str = "clientMutationId") -> str:
    title = name[0].upper() + name[1:]
    return f"mutation {title}($input: {title}Input!) {{ {name}(input: $input) {{ {result} }} }}"


ADD_COMMENT = _mutation("addDiscussionComment", "comment { id databaseId }")
UPDATE_COMMENT = _mutation("updateDiscussionComment")
ADD_LABELS = _mutation("addLabelsToLabelable")
REMOVE_LABELS = _mutation("removeLabelsFromLabelable")
ADD_REACTION = _mutation("addReaction")
MINIMIZE = _mutation("minimizeComment")
CLOSE = _mutation("closeDiscussion")
REOPEN = _mutation("reopenDiscussion")
LOCK = _mutation("lockLockable")
