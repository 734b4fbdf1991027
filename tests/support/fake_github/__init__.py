"""A GitHub on loopback, over real bare repositories.

`world` holds what people do, `server` answers HTTP with `routes` and `pushes`, and `graph` and
`payloads` shape the answers.
"""
