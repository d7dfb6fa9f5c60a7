---
# Source: app/templates/a.yaml
# Above the document.

kind: A # beside
metadata:
  name: "a"
base: &base {x: 1}
spec: # beside a key
  !!merge <<: *base
  list:
  # Before an item.
  - name: one
    text: > # on a header
      folded text

    # Below, with a gap.
  - two
  # At the outer level.
last: |-
  kept
---
# Source: app/templates/a.yaml
kind: B
