# Above the document.

kind: A   # beside
metadata:
    annotations: {}
    name: "a"
base: &base {x:   1}
spec:   # beside a key
    <<: *base
    list:
        # Before an item.
        - name: one
          text: >   # on a header
              folded
              text
          # Below, with a gap.

        -   two

    # At the outer level.
last: |
  kept
---
kind: List
items:
  - kind: B
