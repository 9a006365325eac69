<!-- A worker that computes in rounds, and meets the others at the end of each. -->
<Model name="worker" source="Working">
  <State name="Working">
    <Arc event="compute" to="Working" weight="2"/>
    <Arc event="publish result" to="Waiting"/>
  </State>
  <Arc from="Waiting" event="meet" to="Released"/>
  <State name="Released">
    <Arc event="next round" to="Working" probability="0.75"/>
    <Arc event="retire" to="Exit"/>
  </State>
</Model>
