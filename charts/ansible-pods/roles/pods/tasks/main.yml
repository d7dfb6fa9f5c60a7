- name: Write the manifests
  ansible.builtin.template:
    src: pods.yml.j2
    dest: "{{ playbook_dir }}/{{ inventory_hostname }}.yml"
    mode: "0644"
