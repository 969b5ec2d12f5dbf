apiVersion: v1
kind: ServiceAccount
metadata:
  name: register
  annotations:
    argocd.argoproj.io/hook: PreSync
    argocd.argoproj.io/sync-wave: "-1"
