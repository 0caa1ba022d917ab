apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yml, service.yml, scaling.yml]
images:
  - name: zouave
    newName: registry.example.org/zouave
    newTag: 0.2.0
