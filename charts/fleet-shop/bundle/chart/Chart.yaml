apiVersion: v2
name: shop
description: A storefront whose settings differ from cluster to cluster
version: 1.0.0
