resources:
- bases/example.com_caches.yaml
patches:
- path: conversion_patch.yaml
