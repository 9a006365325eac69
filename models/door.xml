<Model name="door" source="Closed" sink="Gone">
  <State name="Closed">
    <Arc event="open" to="Open" probability="0.8"/>
    <Arc event="leave" to="Gone"/>
  </State>
  <State name="Open">
    <Arc event="close" to="Closed" weight="3"/>
    <Arc event="leave" to="Gone"/>
  </State>
</Model>
