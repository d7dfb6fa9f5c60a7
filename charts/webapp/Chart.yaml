apiVersion: v2
name: webapp
description: A web application built on a library chart
version: 1.0.0
appVersion: "1.27.3"
dependencies:
  # Kept in charts/common, so there is nothing to fetch.
  - name: common
    version: 1.x
