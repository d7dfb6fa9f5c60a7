apiVersion: v2
name: common
description: Names, labels and image references for applications to share
type: library
version: 1.0.0
